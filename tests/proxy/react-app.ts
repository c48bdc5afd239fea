// An app in React's development build, where StrictMode runs each effect twice.

import { createElement, StrictMode, useEffect, useRef } from 'react';
import { createRoot } from 'react-dom/client';

function Site({ way, src, siteUrl, allows }) {
  const iframe = useRef(null);
  useEffect(() => {
    window.effects = (window.effects ?? 0) + 1;
    if (way === 'element') return;
    const controller = new AbortController();
    const signal = way === 'signal' ? controller.signal : undefined;
    const attaching = attach(iframe.current, { builtins: { siteUrl }, signal });
    attaching.catch((error) => controller.signal.aborted || reportError(error));
    return () => (signal ? controller.abort() : void attaching.then((proxy) => proxy.detach()));
  }, [way, siteUrl]);
  // New objects at each render, as an app's would be.
  const options = { builtins: { siteUrl }, budget: { tools: Infinity }, authorize: () => allows };
  return way === 'element'
    ? createElement('toolhoist-frame', { src, options })
    : createElement('iframe', { src, ref: iframe, allow: "tools 'none'" });
}

const properties = {};
window.root = createRoot(document.body.appendChild(document.createElement('div')));
window.render = (changes) =>
  root.render(createElement(StrictMode, null, createElement(Site, Object.assign(properties, changes))));
