// Types `document.modelContext`. It has no code: import it as `import type {} from 'toolhoist/webmcp'`.

import 'webmcp-types';
