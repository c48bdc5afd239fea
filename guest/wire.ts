// The guest's half of the wire format; crates/core/src/wire.rs is the other. Plain constants, which the minifier inlines.

export const VERSION = 1;

// To the host, as `kind, id, body` in one flat list.
export const REGISTER = 0;
export const WITHDRAW = 1;
export const PRIMITIVE = 2;
export const JSON_TEXT = 3;
export const THREW = 4;
export const UNSERIALIZABLE = 5;
export const MISSING = 6;
export const ASKING = 7;
export const PONG = 8;
export const LOADING = 9;
export const LEAVING = 10;
export const NOTE = 11;
export const GOODBYE = 12;

// From the host, as `kind, id, registration, body` in one flat list.
export const RUN = 0;
export const ABORT = 1;
export const PING = 2;
export const RELEASE = 3;
export const LOCATE = 4;
export const REQUEST = 5;

export type Send = (kind: number, id: number, body?: unknown) => void;
