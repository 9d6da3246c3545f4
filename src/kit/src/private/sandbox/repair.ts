// Why an installed bubblewrap is blocked, and the commands that unblock it.
import {shellWord} from '@terminal221b/contracts/shell-words'
import {type Disk, unreadable} from '../storage/disk.ts'

const CONTAINER_MARKS = ['/.dockerenv', '/run/.containerenv']

const appArmor = (program: string): string[] => {
  const profile = `abi <abi/4.0>, profile bwrap ${JSON.stringify(program)} flags=(unconfined) { userns, }`
  return [
    'AppArmor denies it user namespaces, as on Ubuntu 24.04 and later. These two commands allow them for bwrap alone:',
    `echo ${shellWord(profile)} | sudo tee /etc/apparmor.d/bwrap`,
    'sudo apparmor_parser --replace /etc/apparmor.d/bwrap',
  ]
}

const sysctl = (setting: string): string[] => [
  'User namespaces are turned off. These two commands turn them on:',
  `echo ${setting} | sudo tee /etc/sysctl.d/60-user-namespaces.conf`,
  'sudo sysctl --system',
]

const CONTAINER = [
  "A container's own limits block it. Start the container with one of:",
  'docker run --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined IMAGE',
  'podman run --security-opt unmask=ALL --security-opt label=disable IMAGE',
]

/** Where the cause cannot be told, it gives the two usual cures. */
export async function repairAdvice(program: string, disk: Disk): Promise<string[]> {
  const setting = async (name: string): Promise<string> =>
    Buffer.from((await disk.read(`/proc/sys/${name}`).catch(unreadable)) ?? '')
      .toString()
      .trim()
  const [restricted, clone, count, marks] = await Promise.all([
    setting('kernel/apparmor_restrict_unprivileged_userns'),
    setting('kernel/unprivileged_userns_clone'),
    setting('user/max_user_namespaces'),
    Promise.all(CONTAINER_MARKS.map((path) => disk.kindOf(path))),
  ])
  const advice = [
    ...(marks.some(Boolean) ? CONTAINER : []),
    ...(restricted === '1' ? appArmor(program) : []),
    ...(clone === '0' ? sysctl('kernel.unprivileged_userns_clone=1') : []),
    ...(count === '0' ? sysctl('user.max_user_namespaces=15000') : []),
  ]
  return advice.length > 0 ? advice : ['One of two causes is likely.', ...appArmor(program), ...CONTAINER]
}
