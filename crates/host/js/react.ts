// Types `<toolhoist-frame>` in React's JSX. It has no code: import it as `import type {} from 'toolhoist/react'`.

import type { DetailedHTMLProps, HTMLAttributes } from 'react';
import type { ToolhoistFrame } from './element.js';
import type { Options } from './types.js';

export interface ToolhoistFrameProps extends DetailedHTMLProps<HTMLAttributes<ToolhoistFrame>, ToolhoistFrame> {
  src?: string;
  origins?: string;
  reserved?: string;
  'timeout-ms'?: number | string;
  'site-url'?: string;
  /** `prefix` goes here too: as an attribute, React would assign it to the read-only `Element.prefix`. */
  options?: Options;
}

declare module 'react' {
  namespace JSX {
    interface IntrinsicElements {
      'toolhoist-frame': Omit<ToolhoistFrameProps, 'prefix'>;
    }
  }
}
