// The Permissions Policy's answer about `tools`.

interface Policy {
  features(): string[];
  allowedFeatures(): string[];
  allowsFeature(feature: string, origin?: string): boolean;
}

type Holder = { permissionsPolicy?: Policy; featurePolicy?: Policy };

/** Libraries refuse to register unless the answer is yes, and through the guest they may. Gives the browser's own answer. */
export function allowTools(): boolean {
  const holder = document as Holder;
  const real = holder.permissionsPolicy ?? holder.featurePolicy;
  const wasAllowed = real?.allowedFeatures().includes('tools') ?? false;
  // Where the browser has none, libraries take every cross-origin frame for forbidden.
  const policy: Policy = real ?? { features: () => [], allowedFeatures: () => [], allowsFeature: () => true };
  if (!real) holder.permissionsPolicy = policy;
  for (const method of ['features', 'allowedFeatures'] as const) {
    const list = policy[method].bind(policy);
    policy[method] = () => [...list().filter((feature) => feature !== 'tools'), 'tools'];
  }
  const allows = policy.allowsFeature.bind(policy);
  policy.allowsFeature = (...asked) => (asked[0] === 'tools' && asked.length === 1) || allows(...asked);
  return wasAllowed;
}
