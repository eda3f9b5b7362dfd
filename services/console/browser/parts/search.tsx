import type { JSX } from 'preact';

export function Search({
  hint,
  value,
  onChange,
}: {
  hint: string;
  value: string;
  onChange: (value: string) => void;
}): JSX.Element {
  return (
    <input
      type="search"
      placeholder={hint}
      aria-label={hint}
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}
