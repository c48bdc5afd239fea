/** Runs in every wp-admin page, to make up for two things that the block editor does. */

import { BLOB_PATH, splitScope } from '../layout.js';
import { followPosition } from './position.js';

// It isolates itself, after which not even the middle frame can read its address or reload it.
if (window.name === 'wordpress' && window.frameElement === null && parent !== window) {
  followPosition(window, (position) => parent.postMessage({ toolhoistPosition: position }, location.origin));
  addEventListener(
    'message',
    ({ source, data }) => source === parent && data === 'toolhoist:reload' && location.reload(),
  );
}

// Its canvas is a `blob:` frame, whose styles and images would miss the service worker.
HTMLIFrameElement.prototype.setAttribute = function (name, value) {
  const query = new URLSearchParams({ url: value, ...(crossOriginIsolated && { isolated: '' }) });
  const isBlob = name === 'src' && String(value).startsWith('blob:');
  const source = isBlob ? `${splitScope(location.pathname)?.scope}${BLOB_PATH}?${query}` : value;
  Element.prototype.setAttribute.call(this, name, source);
};
