//! What one proxy accepts.

/// Tools, dropped ones included.
pub const TOOLS: usize = 5_000;
/// Documents connected at once.
pub const DOCUMENTS: usize = 64;
/// UTF-8 bytes in the JSON of one descriptor.
pub const DESCRIPTOR_BYTES: usize = 256 * 1024;
/// UTF-8 bytes in all the descriptors together.
pub const ALL_DESCRIPTOR_BYTES: usize = 16 * 1024 * 1024;
/// UTF-8 bytes in the descriptors that are remembered of other pages, of which there may be [`TOOLS`].
pub const REMEMBERED_BYTES: usize = 8 * 1024 * 1024;
/// Where a guest cuts a descriptor, in characters. It leaves room to say how far past the limit most are.
pub const DESCRIPTOR_CUT: usize = 4 * DESCRIPTOR_BYTES;
/// Nested lists and objects in one descriptor, itself included.
pub const DESCRIPTOR_DEPTH: usize = 64;
/// UTF-8 bytes in one input or result.
pub const PAYLOAD_BYTES: usize = 16 * 1024 * 1024;
/// Bits in a BigInt result. Writing out a longer one takes the top page more than linear time.
pub const BIGINT_BITS: u32 = 32_768;
/// Calls that have not settled.
pub const PENDING_CALLS: usize = 10_000;
/// Records in the timeline.
pub const RECORDS: usize = 10_000;
/// UTF-8 bytes in one handshake message, which has room for an address.
pub const HANDSHAKE_BYTES: usize = 64 * 1024;
/// Characters in a tool's name, as in Chromium.
pub const NAME_LENGTH: usize = 128;

/// Characters of a response that an agent gets unless it asks for more.
pub const AGENTS_LENGTH: u32 = 50_000;
/// Characters kept of a site's text where it only explains: rejected names, previews, messages in records.
pub const EXCERPT: usize = 300;
/// Characters kept of a tool's error message or of a URL.
pub const LONG_TEXT: usize = 10_000;
