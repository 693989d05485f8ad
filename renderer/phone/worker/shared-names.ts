// What the app and its service worker must agree on.
export const APP_CACHE = 'app';
/** In the address that an alert opens, its inbox item's key follows this. */
export const ITEM_FRAGMENT = '#item=';
