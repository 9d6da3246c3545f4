// Why a command that is not an everyday one deserves a look. These word the question and rate it: what is not
// listed is asked too. Each is matched as a deny rule is, and the first that fits is used.

export interface Hazard {
  readonly risk: 'medium' | 'high'
  /** Completes a sentence that starts with the command. */
  readonly does: string
  /** Separated by commas. */
  readonly commands: string
  /** Its effect is on another machine, where no sandbox can take it back. */
  readonly isOutward?: true
}

const high = (does: string, commands: string): Hazard => ({risk: 'high', does, commands})
const outward = (does: string, commands: string): Hazard => ({...high(does, commands), isOutward: true})
const medium = (does: string, commands: string): Hazard => ({risk: 'medium', does, commands})

export const HAZARDS: readonly Hazard[] = [
  high('deletes files in bulk', 'rm -r, rm -R, rm -f, rm --recursive, rm --force, find -delete, shred, rsync --delete'),
  high(
    'discards work that git cannot bring back',
    `git reset --hard, git clean, git checkout -f, git checkout --force, git checkout --, git checkout ., git restore,
    git stash drop, git stash clear, git branch -D, git reflog expire, git reflog delete, git prune, git filter-branch,
    git filter-repo, git update-ref -d`,
  ),
  outward(
    'rewrites or deletes a remote branch',
    'git push -f, git push --force*, git push -d, git push --delete, git push --mirror, git push * +*, git push * :*',
  ),
  outward(
    'publishes or deploys',
    `git push, npm publish, npm unpublish, pnpm publish, yarn publish, cargo publish, twine upload, gem push, docker push,
    gh release, gh pr merge, gh repo delete, terraform apply, terraform destroy, kubectl apply, kubectl delete,
    helm install, helm upgrade, helm uninstall`,
  ),
  outward(
    'can sign or send a transaction',
    'cast send, forge create, forge script --broadcast, solana transfer, solana program deploy, anchor deploy',
  ),
  high("acts with another user's rights", 'sudo, doas, su, pkexec, runuser, chroot, nsenter'),
  high('can destroy a disk or a file system', 'dd, mkfs*, fdisk, parted, wipefs, mount, umount, diskutil'),
  high(
    'changes the system',
    'shutdown, reboot, halt, poweroff, systemctl, launchctl, crontab, iptables, nft, useradd, passwd',
  ),
  high('changes permissions in bulk', 'chmod -R, chmod 777, chmod *+s, chown, chgrp'),
  high('ends other processes', 'killall, pkill, kill -9'),
  high(
    'can send data to another machine',
    'ssh, scp, sftp, nc, ncat, netcat, socat, telnet, ftp, curl -d, curl --data*, curl -F, curl -T, curl --upload-file, wget --post*',
  ),
  high('runs text as a command', 'eval'),
  medium(
    'uses the network',
    'curl, wget, rsync, ping, dig, nslookup, gh, git fetch, git pull, git clone, git ls-remote',
  ),
  medium(
    'installs packages, which can run their own code',
    `npm install, npm i, npm ci, npm update, npx, pnpm install, pnpm add, pnpm dlx, yarn add, yarn install, bun install,
    bun add, pip install, pip3 install, uv add, uv sync, uv pip install, poetry install, poetry add, cargo install,
    cargo add, go get, go install, gem install, bundle install, apt, apt-get, dnf, pacman, brew`,
  ),
  medium(
    "runs the project's code",
    `npm test, npm run, npm start, pnpm, yarn, make, just, pytest, tox, jest, vitest, mocha, cargo test, cargo run,
    cargo build, cargo check, cargo clippy, go test, go run, go generate, mvn, gradle, gradlew, forge test, uv run`,
  ),
  medium(
    'runs a program',
    'node, deno, bun, tsx, python, python3, ruby, perl, php, java, sh, bash, zsh, dash, source, .',
  ),
  medium('prints the environment, which may hold secrets', 'printenv, export -p, declare'),
  medium('deletes files', 'rm, rmdir, unlink, git rm'),
  medium(
    'changes files',
    'mv, cp, mkdir, touch, ln, tee, chmod, truncate, install, patch, sed -i, sed --in-place*, unzip',
  ),
  medium(
    'changes the repository',
    `git add, git commit, git checkout, git switch, git merge, git rebase, git cherry-pick, git revert, git reset,
    git stash, git apply, git am, git mv, git init, git branch, git tag`,
  ),
]

/** Programs that run whatever is piped into them. */
export const INTERPRETER = /^(sh|bash|dash|zsh|ksh|fish|node|python[\d.]*|ruby|perl|php)$/
