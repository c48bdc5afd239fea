// The plugin's script for Abilities and `playground_request`. The loader imports it on demand.

export { offerAbilities, registerAbility } from './ability-tools.js';
export { explainBlockedCookies } from './cookie-notice.js';
export { runAbility } from './run-ability.js';
export { siteRequest } from './site-request.js';
