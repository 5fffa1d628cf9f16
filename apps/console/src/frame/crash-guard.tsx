import { Component, type ReactNode } from 'react';
import { Button } from '../ui/button';
import { ProblemNotice } from '../ui/states';

/** Catches a screen that fails to load or draw, as after an upgrade has replaced its script. */
export class CrashGuard extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    const reload = <Button onClick={() => location.reload()}>Reload</Button>;
    return (
      <div className="page">
        <ProblemNotice error={this.state.error} action={reload} />
      </div>
    );
  }
}
