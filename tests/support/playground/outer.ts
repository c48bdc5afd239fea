import { consumeAPI } from '@php-wasm/universal';
import * as mcp from '@wp-playground/mcp/client';

Object.assign(window, mcp);

window.connectPlayground = async (iframe) => {
  await new Promise((resolve) => iframe.addEventListener('load', resolve));
  window.client = consumeAPI(iframe.contentWindow, window);
  await client.isConnected();
};
