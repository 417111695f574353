/** A JS app, or whatever hosts it, can put a short standing warning about itself in this global. */
export const NOTICE_GLOBAL = '__APPGLASS_NOTICE__';

/** While Appglass is attached this global is a function, which takes the notice each time that it changes. */
export const NOTICE_BINDING = '__appglassNotice';
