import { render, type JSX, type TargetedSubmitEvent } from 'preact';
import { useState } from 'preact/hooks';
import { messageOf } from '../../../common/errors.ts';
import { t } from '../text.ts';
import { Notice, type Tone } from './layout.tsx';

const NOTICE_MS = 6000;

interface Question {
  readonly title: string;
  readonly note?: JSX.Element | string;
  readonly field?: { readonly label: string; readonly initial?: string; readonly isSecret?: boolean };
  readonly action: string;
  readonly isDangerous?: boolean;
  /** If it fails, the dialog stays open and says why. */
  readonly run: (answer: string) => Promise<unknown>;
}

function QuestionForm({ question, close }: { question: Question; close: () => void }): JSX.Element {
  const { title, note, field, action, isDangerous, run } = question;
  const [problem, setProblem] = useState('');
  const [isBusy, setBusy] = useState(false);
  const submit = (event: TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    if (isBusy) return;
    setBusy(true);
    run(event.currentTarget.querySelector('input')?.value ?? '').then(close, (error: unknown) => {
      setProblem(messageOf(error));
      setBusy(false);
    });
  };
  return (
    <form onSubmit={submit}>
      <h2>{title}</h2>
      {note && <p>{note}</p>}
      {field && (
        <label>
          {field.label}
          <input
            required
            {...(field.isSecret ? { type: 'password' } : { type: 'text' })}
            defaultValue={field.initial}
            spellcheck={false}
          />
        </label>
      )}
      <div role="alert">{problem && <Notice tone="bad">{problem}</Notice>}</div>
      <footer>
        <button type="button" onClick={close}>
          {t('Cancel', '取消')}
        </button>
        <button class={isDangerous ? 'solid bad' : 'solid accent'} aria-disabled={isBusy}>
          {action}
        </button>
      </footer>
    </form>
  );
}

export function ask(question: Question): void {
  const dialog = document.body.appendChild(document.createElement('dialog'));
  dialog.ariaLabel = question.title;
  dialog.onclose = () => dialog.remove();
  render(<QuestionForm question={question} close={() => dialog.close()} />, dialog);
  dialog.showModal();
}

/** A few words in the corner, which go away by themselves. */
export function tell(text: string, tone: Tone = 'good'): void {
  const notice = Object.assign(document.createElement('p'), {
    className: `notice ${tone}`,
    textContent: text,
  });
  document.getElementById('notices')?.append(notice);
  setTimeout(() => notice.remove(), tone === 'bad' ? 2 * NOTICE_MS : NOTICE_MS);
}
