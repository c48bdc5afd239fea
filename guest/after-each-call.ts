import * as globals from './globals.js';

/** For what the browser has no event for. The method behaves as before, and still looks native. */
export function afterEachCall<Holder extends object>(
  holder: Holder,
  method: keyof Holder,
  listener: (receiver: unknown, parameters: unknown[], result: unknown) => void,
): void {
  const watched = new globals.Proxy(holder[method] as () => unknown, {
    apply(original, receiver, parameters) {
      const result = Reflect.apply(original, receiver, parameters);
      listener(receiver, parameters, result);
      return result;
    },
  });
  Reflect.set(holder, method, watched);
}
