// With the host's network come its abstract Unix sockets, such as X11's, which no mount can hide. Landlock can put just
// those out of reach (Linux 6.12). Node cannot make the system calls, and perl is on nearly every Linux.
import {systemProgram} from './session/namespaces.ts'

const CREATE_RULESET = 444
const RESTRICT_SELF = 446
const SCOPE_ABSTRACT_UNIX_SOCKET = 1
const SET_NO_NEW_PRIVS = 38
const PRCTL: Partial<Record<string, number>> = {x64: 157, arm64: 167}

/** The words that start a program under that limit. They fail on a kernel that lacks it. */
export function withOwnAbstractSockets(): string[] | undefined {
  const perl = systemProgram('perl')
  const script = `my $rules = pack "QQQ", 0, 0, ${SCOPE_ABSTRACT_UNIX_SOCKET};
my $ruleset = syscall ${CREATE_RULESET}, $rules, length $rules, 0;
syscall ${PRCTL[process.arch]}, ${SET_NO_NEW_PRIVS}, 1, 0, 0, 0;
$ruleset >= 0 and syscall(${RESTRICT_SELF}, $ruleset, 0) == 0 and exec {$ARGV[0]} @ARGV;
die "Landlock: $!\\n"`
  return perl ? [perl, '-e', script, '--'] : undefined
}
