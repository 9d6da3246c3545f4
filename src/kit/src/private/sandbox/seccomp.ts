// A classic BPF program for seccomp, which bubblewrap loads. It closes the doors that no namespace does.

interface Architecture {
  readonly audit: number
  readonly socket: number
  readonly socketpair: number
  readonly ioctl: number
  /** add_key, request_key and keyctl. */
  readonly keyring: readonly number[]
}

const ARCHITECTURES: Partial<Record<string, Architecture>> = {
  x64: {audit: 0xc000003e, socket: 41, socketpair: 53, ioctl: 16, keyring: [248, 249, 250]},
  arm64: {audit: 0xc00000b7, socket: 198, socketpair: 199, ioctl: 29, keyring: [217, 218, 219]},
}

const IO_URING_SETUP = 425
const FIRST_X32_CALL = 0x40000000
const AF_UNIX = 1
const AF_VSOCK = 40
const SOCK_STREAM = 1
const SOCK_SEQPACKET = 5
const SOCK_TYPE_MASK = 0xf
const TIOCSTI = 0x5412
const TIOCLINUX = 0x541c

/** Offsets in `struct seccomp_data`. An argument's is that of its low half, which is all that these calls read. */
const CALL = 0
const ARCHITECTURE = 4
const FIRST_ARGUMENT = 16
const SECOND_ARGUMENT = 24

type Instruction = readonly [code: number, skipIfTrue: number, skipIfFalse: number, operand: number]

const load = (offset: number): Instruction => [0x20, 0, 0, offset]
const mask = (bits: number): Instruction => [0x54, 0, 0, bits]
const ifEqual = (value: number, ...then: Instruction[]): Instruction[] => [[0x15, 0, then.length, value], ...then]
const unlessEqual = (value: number, then: Instruction): Instruction[] => [[0x15, 1, 0, value], then]
const ifAtLeast = (value: number, then: Instruction): Instruction[] => [[0x35, 0, 1, value], then]
const ALLOW: Instruction = [0x06, 0, 0, 0x7fff0000]
const EPERM: Instruction = [0x06, 0, 0, 0x00050001]
const ENOSYS: Instruction = [0x06, 0, 0, 0x00050026]

const refusing = (argument: number, values: number[]): Instruction[] => [
  load(argument),
  ...values.flatMap((value) => ifEqual(value, EPERM)),
  ALLOW,
]

/** Undefined on a processor whose system call numbers we do not have. */
export function seccompFilter(unixSockets: boolean, arch: string): Uint8Array | undefined {
  const calls = ARCHITECTURES[arch]
  if (!calls) return undefined
  // One of a datagram pair can be aimed at any socket; connected pairs are how programs talk to their children.
  const connectedPairsOnly = [
    load(SECOND_ARGUMENT),
    mask(SOCK_TYPE_MASK),
    ...ifEqual(SOCK_STREAM, ALLOW),
    ...ifEqual(SOCK_SEQPACKET, ALLOW),
    EPERM,
  ]
  const program = [
    // Another calling convention numbers its calls differently, and so would pass every test below.
    load(ARCHITECTURE),
    ...unlessEqual(calls.audit, ENOSYS),
    load(CALL),
    ...ifAtLeast(FIRST_X32_CALL, ENOSYS),
    // io_uring makes sockets without calling socket().
    ...[IO_URING_SETUP, ...calls.keyring].flatMap((call) => ifEqual(call, ENOSYS)),
    ...ifEqual(calls.ioctl, ...refusing(SECOND_ARGUMENT, [TIOCSTI, TIOCLINUX])),
    ...ifEqual(calls.socket, ...refusing(FIRST_ARGUMENT, unixSockets ? [AF_VSOCK] : [AF_VSOCK, AF_UNIX])),
    ...(unixSockets ? [] : ifEqual(calls.socketpair, ...connectedPairsOnly)),
    ALLOW,
  ]
  const bytes = Buffer.alloc(program.length * 8)
  for (const [index, [code, skipIfTrue, skipIfFalse, operand]] of program.entries()) {
    bytes.writeUInt16LE(code, index * 8)
    bytes.set([skipIfTrue, skipIfFalse], index * 8 + 2)
    bytes.writeUInt32LE(operand, index * 8 + 4)
  }
  return bytes
}
