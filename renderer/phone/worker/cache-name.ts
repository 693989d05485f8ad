export const APP_CACHE = 'app';
