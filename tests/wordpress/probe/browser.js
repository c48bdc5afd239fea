import { registerAbility, registerAbilityCategory, unregisterAbility } from '@wordpress/abilities';
import { ready } from '@wordpress/core-abilities';

registerAbilityCategory('page', { label: 'Page', description: 'On this page.' });

function add(name, webmcp, more = {}) {
  const meta = { webmcp, annotations: { readonly: true } };
  registerAbility({
    name,
    label: name,
    description: name,
    category: 'page',
    callback: (input) => ({ input }),
    meta,
    ...more,
  });
}

const input_schema = { type: 'object', properties: { n: { type: 'number', minimum: 0, exclusiveMinimum: true } } };
add('page/zoom/in', true, { input_schema });
add('page/silent', undefined);
add('page/front', { where: 'front' });
add('page/options', { capability: 'manage_options' });
add('page/misspelt', { capabilty: 'manage_options' });
add('page/closed', 'admin', { permissionCallback: () => false });

window.browserAbilities = { add, unregisterAbility, ready };
