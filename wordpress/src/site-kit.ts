// Tools for themes and blocks. It works the same whether or not the site is embedded, and without WebMCP.

export { type AbilityOptions, registerAbility, runAbility } from './kit/abilities.js';
export {
  type Component,
  type ComponentContext,
  components,
  type Mount,
  reconcile,
  registerComponent,
} from './kit/components.js';
export { registerTool, supported, type ToolDefinition } from './kit/tools.js';
