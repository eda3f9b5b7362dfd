import type { JSX, TargetedEvent } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/** Follows the end of a growing log, unless the reader has scrolled away from it. */
export function LogText({ text }: { text: string }): JSX.Element {
  const box = useRef<HTMLPreElement>(null);
  const isFollowing = useRef(true);
  useLayoutEffect(() => {
    if (box.current && isFollowing.current) box.current.scrollTop = box.current.scrollHeight;
  }, [text]);
  const noteScroll = ({
    currentTarget: { scrollTop, clientHeight, scrollHeight },
  }: TargetedEvent<HTMLElement>): void => {
    isFollowing.current = scrollTop + clientHeight >= scrollHeight - 4;
  };
  return (
    <pre class="text" ref={box} tabIndex={0} onScroll={noteScroll}>
      {text}
    </pre>
  );
}
