export const KB = 1024
export const MB = 1024 * KB

export function formatBytes(bytes: number): string {
  if (bytes < KB) return `${bytes} B`
  const [unit, name] = bytes < MB ? [KB, 'KB'] : [MB, 'MB']
  return `${Number((bytes / unit).toFixed(1))} ${name}`
}
