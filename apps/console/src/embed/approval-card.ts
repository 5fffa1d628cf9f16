import type { FromCard, ToCard } from './messages';

/** This script is served as `<Toolgate>/console/approval-card.js`. */
const TOOLGATE = new URL('..', import.meta.url);

/**
 * `<toolgate-approval approval-id="…">`. The card lives in a frame of Toolgate's own origin, so the
 * host's page can neither restyle what it says nor use the person's session.
 */
class ApprovalElement extends HTMLElement {
  static observedAttributes = ['approval-id'];

  /** The person's token, where their session's cookie does not reach. Set it before attaching. */
  declare token?: string;

  readonly #frame = document.createElement('iframe');

  constructor() {
    super();
    this.#frame.title = 'Approval request';
    this.#frame.style.cssText = 'display: block; width: 100%; border: 0; color-scheme: light dark';
    this.attachShadow({ mode: 'open' }).append(this.#frame);
  }

  connectedCallback(): void {
    addEventListener('message', this.#hear);
  }

  disconnectedCallback(): void {
    removeEventListener('message', this.#hear);
  }

  attributeChangedCallback(_name: string, _before: string | null, id: string | null): void {
    if (id) this.#frame.src = new URL(`embed/approvals/${encodeURIComponent(id)}`, TOOLGATE).href;
  }

  readonly #hear = ({ source, origin, data }: MessageEvent<FromCard>): void => {
    const card = this.#frame.contentWindow;
    if (source !== card || origin !== TOOLGATE.origin) return;
    switch (data.type) {
      case 'ready':
        card?.postMessage({ type: 'start', token: this.token } satisfies ToCard, origin);
        break;
      case 'resize':
        this.#frame.style.height = `${data.height}px`;
        break;
      case 'change':
        this.dispatchEvent(
          new CustomEvent('approval-change', { detail: data.approval, bubbles: true }),
        );
    }
  };
}

customElements.define('toolgate-approval', ApprovalElement);
