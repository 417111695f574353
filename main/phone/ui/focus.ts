import { screenRect, shownChildren } from './geometry.ts';
import type { Ui } from './ui.ts';
import { ancestry, type Family, type View } from './view.ts';
import { scrollTo } from './widgets/scroll.ts';

const isShown = (view: View): boolean =>
  !view.parent || ((view.widget.isWindow ?? shownChildren(view.parent).includes(view)) && isShown(view.parent));

/** Which text input has the focus, and the soft keyboard that comes with it. */
export class Focus {
  family?: Family;
  keyboardShown = false;

  constructor(private readonly ui: Ui) {}

  get view(): View | undefined {
    return this.family?.view;
  }

  set(view?: View): void {
    const { ui, view: before } = this;
    this.family = view?.family;
    if (before && before.family !== view?.family) {
      ui.send(before, 'topBlur');
      ui.send(before, 'topEndEditing', { text: before.state.text ?? '' });
    }
    if (view && before?.family !== view.family) ui.send(view, 'topFocus');
    if (before?.family !== view?.family) ui.emit('focus', view);
    this.showKeyboard(view !== undefined && view.props.showSoftInputOnFocus !== false);
    if (view && this.keyboardShown) this.#reveal(view);
  }

  showKeyboard(shown: boolean): void {
    if (shown === this.keyboardShown) return;
    this.keyboardShown = shown;
    this.ui.emit('keyboard', shown);
    if (!this.ui.handset.config.edgeToEdge) this.ui.js.post(() => this.ui.refreshAll());
  }

  /** An input that is unmounted, or whose screen is covered, loses the focus. */
  check(): void {
    if (this.family && !(this.view && isShown(this.view))) this.set();
  }

  /** A scroll view brings its focused child out from under the keyboard, if it can scroll that far. */
  #reveal(view: View): void {
    const { y, height } = screenRect(view);
    const hidden = y + height - this.ui.handset.keyboard.y;
    const scroller = ancestry(view).find((level) => level.widget.scrollAxis === 'y');
    if (scroller && hidden > 0) scrollTo(this.ui, scroller, (scroller.state.offset ?? 0) + hidden);
  }
}
