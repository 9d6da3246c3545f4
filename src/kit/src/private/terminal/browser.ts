/** A failure passes, so put the address on the screen too. */
export async function openBrowser(url: string): Promise<void> {
  const {default: open} = await import('open')
  await open(url).then(
    (child) => child.on('error', () => {}),
    () => {},
  )
}
