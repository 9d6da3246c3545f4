// Values that their owners print for everyone to copy. Each is known by a part too short to be reported itself.
const PARTS = [
  // Emulators and test modes
  'Eby8vdM02xNOcqFl', // Azurite
  'C2y6yDjf5/R+ob0N', // Azure Cosmos DB
  'AGG-vFI1TnRWxMZN', // reCAPTCHA
  'AQEA6NF8iallvQVp', // Vagrant's insecure key
  // Vendors' manuals
  '4eC39HqLyjWDarjt', // Stripe
  'BQokikJOvBiI2HlW', // Stripe
  '16C7e42F292c6912', // GitHub
  'AAHdqTcvCH1vGWJx', // Telegram
  'CjHSA1l5WUn8xZ6H', // the access token with which OpenID Connect libraries check Google's `at_hash`
  'DdI0hCZtE6vySjMm', // the key in the address of every Google Chat webhook
  'JBSWY3DPEHPK3PXP', // Google Authenticator
  // OAuth 1.0 and 2.0
  'kd94hf93k423kf44',
  'pfkkdhi9sl3r4s00',
  '2YotnFZFEjr1zCsi',
  'tGzv3JOkF0XG5Qx2',
  'czZCaGRSa3F0Mzpn',
  'SplxlOBeZQQYbYS6',
  'mF_9.B5f-4.1JqM',
  // JSON Web Signature and JSON Web Key
  'dBjftJeZ4CVP-mB9',
  'AyM1SysPpbyDfgZl',
  'X4cTteJY_gn4FYPs',
  '870MB6gfuTJ4HtUn',
  'bWUC9B-EFRIo8kpG',
]

export const isPublishedSample = (value: string): boolean => PARTS.some((part) => value.includes(part))
