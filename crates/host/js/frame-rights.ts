/** Enough for WordPress and its editor. The site cannot navigate the top page, lock the pointer or escape by a popup. */
export const FRAME_RIGHTS = 'allow-scripts allow-same-origin allow-forms allow-modals allow-popups allow-downloads';
