// The plugin's script for Abilities and the built-ins. The loader fetches it on demand.

import { pluginPage } from '../page.js';
import { offerAbilities, offerBrowserAbilities, registerAbility } from './ability-tools.js';
import { explainBlockedCookies } from './cookie-notice.js';
import { elsewhere } from './elsewhere.js';
import { confirmHosts } from './hosts.js';
import { readPage } from './read-page.js';
import { runAbility } from './run-ability.js';
import { request } from './site-request.js';

pluginPage().loaded = {
  offerAbilities,
  offerBrowserAbilities,
  registerAbility,
  runAbility,
  explainBlockedCookies,
  confirmHosts,
  request,
  readPage,
  elsewhere,
};
