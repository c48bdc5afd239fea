import { toolError } from '../failure.js';
import { pluginPage } from '../page.js';
import { checkRevision } from './post.js';
import { editor, until, wp } from './wordpress.js';

/** No reader sees a post in these. */
const UNPUBLISHED = ['auto-draft', 'draft', 'pending'];

export async function saveDraft(revision: unknown, signal: AbortSignal): Promise<void> {
  // The editor saves with its own client, which does not say who is asking.
  await (await pluginPage().client()).confirmHosts(0);
  await until(() => !editor().isSavingPost(), signal);
  checkRevision(revision);
  // A person may have chosen a status that takes effect with the next save.
  const statuses = [editor().getCurrentPostAttribute('status'), editor().getEditedPostAttribute('status')];
  const status = statuses.find((status) => !UNPUBLISHED.includes(status));
  if (status) {
    const message = `The post's status is "${status}", so saving would publish the changes. They stay in the editor, for a person to save.`;
    throw toolError(message, { code: 'not_a_draft' });
  }
  if (editor().isPostSavingLocked())
    throw toolError('A plugin has locked saving. Read the page for its reason.', { code: 'locked' });
  if (!editor().isEditedPostSaveable())
    throw toolError('The post is empty. Give it a title or a block first.', { code: 'empty_post' });

  await wp.data.dispatch('core/editor').savePost();
  const error = wp.data
    .select('core')
    .getLastEntitySaveError('postType', editor().getCurrentPostType(), editor().getCurrentPostId() as number);
  if (!error && editor().didPostSaveRequestSucceed()) return;
  const { code, message = 'The editor gave no reason.', data } = Object(error);
  // Without a status, WordPress's answer never arrived.
  const outcome = error && !data?.status ? 'unknown' : undefined;
  throw toolError(`The draft was not saved. ${message}`, { code, status: data?.status, outcome });
}
