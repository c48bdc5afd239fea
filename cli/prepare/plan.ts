/** A Blueprint of either version as single steps, each named as its author would look for it. */

import type { Declaration } from '../site/blueprint-file.js';

export interface Step {
  step: string;
  progress?: { caption?: string };
  [member: string]: unknown;
}

export interface PlannedStep {
  label: string;
  /** A Blueprint of version 1 that does only this. */
  declaration: Declaration;
  /** Absent for a shorthand such as `siteOptions`. */
  step?: Step;
}

export interface Plan {
  steps: PlannedStep[];
  landingPage?: string;
  /** A version, or what else the Blueprint gave as one. */
  wordpress?: unknown;
  intl?: boolean;
}

/** The part of `@wp-playground/blueprints` that is used. */
export interface BlueprintLibrary {
  compileBlueprintV1(declaration: Declaration, options?: object): Promise<{ run(playground: object): Promise<void> }>;
  compileBlueprintV2(
    declaration: Declaration,
  ): Promise<{ steps: Step[]; unsupportedPlan: { type: string }[]; runtime: { intl: boolean } }>;
}

const single = (label: string, step: Step): PlannedStep => ({ label, step, declaration: { steps: [step] } });
const shorthand = (name: keyof Declaration, value: unknown, label = `"${name}"`): PlannedStep[] =>
  value ? [{ label, declaration: { [name]: value } }] : [];

/** Rejects if the Blueprint, its steps aside, is not valid. */
export function plan(library: BlueprintLibrary, declaration: Declaration): Promise<Plan> {
  return declaration.version === 2 ? planVersion2(library, declaration) : planVersion1(library, declaration);
}

/** In Playground's order. */
async function planVersion1(library: BlueprintLibrary, declaration: Declaration): Promise<Plan> {
  const { login, plugins = [], siteOptions, constants, extraLibraries, steps = [], ...settings } = declaration;
  if (!Array.isArray(steps) || !Array.isArray(plugins)) throw new Error('"steps" and "plugins" must be arrays.');
  await library.compileBlueprintV1(settings);
  return {
    landingPage: settings.landingPage,
    wordpress: settings.preferredVersions?.wp,
    intl: settings.features?.intl,
    steps: [
      ...shorthand('login', login),
      ...plugins.flatMap((plugin, index) => shorthand('plugins', [plugin], `entry ${index + 1} of "plugins"`)),
      ...shorthand('siteOptions', siteOptions),
      ...shorthand('constants', constants),
      ...shorthand('extraLibraries', extraLibraries),
      // Strings and false stand for comments and for steps that are turned off.
      ...(steps as Step[]).flatMap((step, index) =>
        step && typeof step === 'object' ? single(`step ${index + 1} (${step.step})`, step) : [],
      ),
    ],
  };
}

async function planVersion2(library: BlueprintLibrary, declaration: Declaration): Promise<Plan> {
  // Both versions are settled already, and Playground would ask the network about WordPress's.
  const { wordpressVersion, phpVersion, ...rest } = declaration;
  const { runtime, unsupportedPlan } = await library.compileBlueprintV2(rest);
  if (unsupportedPlan.length > 0) {
    throw new Error(`Playground's runner does not support its ${unsupportedPlan.map(({ type }) => type).join(', ')}.`);
  }
  const { additionalStepsAfterExecution: additional = [], ...declared } = rest;
  const { landingPage, login } = declared.applicationOptions?.['wordpress-playground'] ?? {};
  const steps = shorthand('login', login);
  for (const [index, step] of (await library.compileBlueprintV2(declared)).steps.entries()) {
    steps.push(single(`step ${index + 1} (${step.progress?.caption ?? step.step})`, step));
  }
  for (const [index, step] of additional.entries()) {
    const lowered = await library.compileBlueprintV2({ version: 2, additionalStepsAfterExecution: [step] });
    steps.push(...lowered.steps.map((part) => single(`additional step ${index + 1} (${step.step})`, part)));
  }
  return { steps, landingPage, wordpress: wordpressVersion, intl: runtime.intl };
}
