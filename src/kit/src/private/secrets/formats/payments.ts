import type {TokenFormat} from '../rule.ts'
import {from, UUID} from './table.ts'

const POLAR = /[A-Za-z0-9]{43}/

export const PAYMENTS: readonly TokenFormat[] = [
  ...from(
    'https://github.com/braintree/braintree_node/blob/7a9270aaf3/test/integration/braintree/credentials_parser_spec.js',
    [
      'braintree-access-token',
      'Braintree production access token',
      'critical',
      'access_token$production$',
      /\w{8,32}\$[a-f0-9]{16,64}/,
    ],
  ),
  ...from('https://github.com/checkout/checkout-sdk-python/blob/93a90f3c9d/checkout_sdk/default_sdk.py', [
    'checkout-com-secret-key',
    'Checkout.com live secret key',
    'critical',
    'sk_',
    /[a-z2-7]{26}[a-z2-7*#$=]/,
  ]),
  ...from('https://github.com/Flutterwave/PHP-v3/blob/41d8c142fe/.env.example', [
    'flutterwave-secret-key',
    'Flutterwave secret key',
    'high',
    'FLWSECK',
    /(?:_TEST)?-[A-Za-z0-9]{32}(?:-[A-Za-z0-9]{8,20})?-X/,
  ]),
  ...from('https://www.mercadopago.com.ar/developers/en/reference/oauth/_oauth_token/post', [
    'mercado-pago-access-token',
    'Mercado Pago access token',
    'critical',
    'APP_USR-',
    /\d{8,18}-\d{6}-[a-f0-9]{32}-\d{6,12}/,
  ]),
  ...from('https://github.com/Midtrans/midtrans-nodejs-client/blob/dc13b08d48/test/sharedConstants.js', [
    'midtrans-server-key',
    'Midtrans server key',
    'high',
    'Mid-server-',
    /[\w-]{24}/,
    {lead: /(?:SB-)?/},
  ]),
  ...from('https://github.com/omise/omise-node/blob/d1b28178b4/README.md', [
    'omise-secret-key',
    'Omise secret key',
    'high',
    'skey_',
    /(?:test_)?[a-z0-9]{19,32}/,
  ]),
  ...from('https://github.com/plaid/plaid-openapi/blob/26f1a0588c/2020-09-14.yml', [
    'plaid-access-token',
    'Plaid production access token',
    'high',
    'access-production-',
    UUID,
  ]),
  ...from('https://github.com/polarsource/polar/blob/c6c3645e63/server/polar/organization_access_token/service.py', [
    'polar-access-token',
    'Polar organization access token',
    'critical',
    'polar_oat_',
    POLAR,
  ]),
  ...from('https://github.com/polarsource/polar/blob/c6c3645e63/server/polar/personal_access_token/service.py', [
    'polar-personal-token',
    'Polar personal access token',
    'critical',
    'polar_pat_',
    POLAR,
  ]),
  ...from('https://github.com/goshippo/shippo-javascript-sdk/blob/51b9793f80/test/hooks.test.ts', [
    'shippo-api-token',
    'Shippo live API token',
    'high',
    'shippo_live_',
    /[a-f0-9]{32,48}/,
  ]),
  ...from('https://github.com/woocommerce/wc-api-python/blob/003e29937e/README.rst', [
    'woocommerce-consumer-secret',
    'WooCommerce consumer secret',
    'high',
    'cs_',
    /[a-f0-9]{40}/,
  ]),
  ...from('https://github.com/xendit/xendit-node/blob/c5494c3674/index.ts', [
    'xendit-secret-key',
    'Xendit live secret key',
    'critical',
    'xnd_production_',
    /[A-Za-z0-9+/]{30,100}={0,2}/,
  ]),
]
