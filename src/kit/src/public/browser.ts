// Opening an address in the user's browser.
export {openBrowser} from '../private/terminal/browser.ts'
