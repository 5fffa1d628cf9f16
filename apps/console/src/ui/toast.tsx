import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { Toast as Radix } from 'radix-ui';
import { useEffect, useState, type ReactNode } from 'react';
import { problemOf } from '../api/client';
import { Untrusted } from './untrusted';

interface Message {
  id: number;
  title: string;
  detail?: string;
  isFailure?: boolean;
}

const SUCCESS_MS = 4000;
const FAILURE_MS = 15_000;

let count = 0;
let show: ((message: Message) => void) | undefined;

export function toast(title: string, more: Pick<Message, 'detail' | 'isFailure'> = {}): void {
  show?.({ id: (count += 1), title, ...more });
}

export function toastProblem(error: unknown): void {
  const { why, next_step } = problemOf(error);
  toast(why, { detail: next_step, isFailure: true });
}

export function Toasts(): ReactNode {
  const [messages, setMessages] = useState<Message[]>([]);
  useEffect(() => {
    show = (message) =>
      setMessages((earlier) => [
        ...earlier.filter(({ isFailure }) => isFailure).slice(-2),
        message,
      ]);
  }, []);
  const dismiss = (id: number): void => setMessages((all) => all.filter((each) => each.id !== id));
  return (
    <Radix.Provider>
      {messages.map(({ id, title, detail, isFailure }) => (
        <Radix.Root
          key={id}
          className={isFailure ? 'toast failure' : 'toast'}
          duration={isFailure ? FAILURE_MS : SUCCESS_MS}
          onOpenChange={() => dismiss(id)}
        >
          {isFailure ? <CircleAlert /> : <CircleCheck />}
          <div>
            <Radix.Title>
              <Untrusted text={title} />
            </Radix.Title>
            {detail && (
              <Radix.Description className="muted">
                <Untrusted text={detail} />
              </Radix.Description>
            )}
          </div>
          <Radix.Close className="button quiet small" aria-label="Dismiss">
            <X />
          </Radix.Close>
        </Radix.Root>
      ))}
      <Radix.Viewport className="toasts" />
    </Radix.Provider>
  );
}
