// The parts of the block editor's scripts that the tools use.

export interface Block {
  clientId: string;
  name: string;
  attributes: Record<string, unknown>;
  innerBlocks: Block[];
  isValid: boolean;
  originalContent?: string;
}

interface Selectors {
  core: { getLastEntitySaveError(kind: string, type: string, id: number): { code?: string } | undefined };
  'core/editor': {
    getCurrentPostId(): number | null;
    getCurrentPostType(): string;
    getCurrentPostAttribute(name: string): string;
    getEditedPostAttribute(name: string): string;
    getRenderingMode(): string | undefined;
    isEditedPostDirty(): boolean;
    isEditedPostSaveable(): boolean;
    isPostLocked(): boolean;
    isPostSavingLocked(): boolean;
    isSavingPost(): boolean;
    didPostSaveRequestSucceed(): boolean;
  };
  'core/block-editor': {
    getSettings(): { __internalIsInitialized?: boolean; allowedBlockTypes?: boolean | string[] };
    getBlocks(parent: string): Block[];
    getBlock(id: string): Block | null;
    getBlocksByName(name: string): string[];
    getBlockIndex(id: string): number;
    getBlockRootClientId(id: string): string;
    getBlockParentsByBlockName(id: string, name: string): string[];
    getBlockListSettings(id: string): object | undefined;
    canInsertBlockType(name: string, parent: string): boolean;
    canRemoveBlock(id: string, parent: string): boolean;
  };
}

interface Actions {
  'core/editor': { editPost(edits: object): unknown; savePost(): Promise<void> };
  'core/block-editor': {
    insertBlocks(blocks: Block[], index: number | undefined, parent: string, select: boolean, caret: null): unknown;
    replaceBlocks(ids: string[], blocks: Block[], selected: number, caret: null): unknown;
    removeBlocks(ids: string[], selectPrevious: boolean): unknown;
  };
}

interface WordPress {
  data: {
    select<Store extends keyof Selectors>(store: Store): Selectors[Store];
    dispatch<Store extends keyof Actions>(store: Store): Actions[Store];
    subscribe(listener: () => void): () => void;
  };
  blocks: {
    parse(markup: string, options: object): Block[];
    serialize(blocks: Block[]): string;
    getBlockType(name: string): { parent?: string[]; allowedBlocks?: string[] } | undefined;
    getSaveContent(name: string, attributes: object): string;
  };
}

export const wp: WordPress = Reflect.get(window, 'wp');
export const editor = () => wp.data.select('core/editor');
export const blockEditor = () => wp.data.select('core/block-editor');

/** Resolves once `condition` holds of the stores. */
export function until(condition: () => unknown, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const look = () => {
      if (!signal.aborted && !condition()) return;
      unsubscribe();
      if (signal.aborted) reject(signal.reason);
      else resolve();
    };
    const unsubscribe = wp.data.subscribe(look);
    look();
  });
}
