import { dropWithdrawnTools } from './adoption.js';
import { catchUpWithMarkup } from './markup.js';
import { retakeProperty } from './property.js';

/** Takes in what the guest has put off or cannot be told of, before it says that its list is whole. */
export function catchUp(): void {
  retakeProperty();
  dropWithdrawnTools();
  catchUpWithMarkup();
}
