/** The pieces that every page is laid out with. */
import type { ComponentChildren, JSX } from 'preact';
import type { Watched } from '../live.ts';
import { t } from '../text.ts';

/** A colour, by what it means. */
export type Tone = 'good' | 'warn' | 'bad' | 'idle' | 'map' | 'reduce' | 'spare' | 'accent';

interface Parent {
  readonly children?: ComponentChildren;
}

type Titled = Parent & { title: ComponentChildren; note?: ComponentChildren; tools?: ComponentChildren };

export const share = (fraction: number): string => `${100 * Math.min(1, Math.max(0, fraction || 0))}%`;

/** One of six colours that mean nothing, to tell neighbours apart. */
export const hueOf = (index: number): string => `hue-${index % 6}`;

export function Heading({ title, note, tools, children }: Titled): JSX.Element {
  return (
    <header class="heading">
      {children}
      <div>
        <h1>{title}</h1>
        {note && <p>{note}</p>}
      </div>
      {tools && <div class="tools">{tools}</div>}
    </header>
  );
}

export function Card({ title, note, tools, children }: Titled & { title: string }): JSX.Element {
  return (
    <section class="card" aria-label={title}>
      <header>
        <div>
          <h2>{title}</h2>
          {note && <p>{note}</p>}
        </div>
        {tools && <div class="tools">{tools}</div>}
      </header>
      {children}
    </section>
  );
}

export function Stat(props: Parent & { label: string; value: string; tone?: Tone }): JSX.Element {
  return (
    <div class={`stat ${props.tone ?? ''}`}>
      <span>{props.label}</span>
      <strong>{props.value}</strong>
      {props.children && <small>{props.children}</small>}
    </div>
  );
}

export function Badge({ tone, children }: Parent & { tone: Tone }): JSX.Element {
  return <span class={`badge ${tone}`}>{children}</span>;
}

/** The figure that it draws is always written beside it. */
export function Meter({ fraction, tone = 'accent' }: { fraction: number; tone?: Tone }): JSX.Element {
  return (
    <span class={`meter ${tone}`} aria-hidden="true">
      {fraction > 0 && <i style={{ width: share(fraction) }} />}
    </span>
  );
}

export function Legend({
  entries,
}: {
  entries: readonly (readonly [look: string, label: string])[];
}): JSX.Element {
  return (
    <ul class="legend">
      {entries.map(([look, label]) => (
        <li>
          <i class={`swatch ${look}`} /> {label}
        </li>
      ))}
    </ul>
  );
}

export function Notice({ tone, children }: Parent & { tone: Tone }): JSX.Element {
  return <div class={`notice ${tone}`}>{children}</div>;
}

export function Empty({ children }: Parent): JSX.Element {
  return <p class="empty">{children}</p>;
}

/** Draws a watched view once it has come, and greys it out under any later problem. */
export function Loaded<View>(props: {
  watched: Watched<View>;
  children: (view: View) => ComponentChildren;
}): JSX.Element {
  const { view, problem } = props.watched;
  return (
    <>
      {problem && <Notice tone="bad">{problem}</Notice>}
      {view === undefined ? (
        !problem && <Empty>{t('Loading…', '正在加载…')}</Empty>
      ) : (
        <div class="stack" inert={problem !== undefined}>
          {props.children(view)}
        </div>
      )}
    </>
  );
}
