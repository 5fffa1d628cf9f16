import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { Router } from 'wouter';
import { BASE_PATH, queries } from './api/client';
import { App } from './frame/app';
import { Toasts } from './ui/toast';
import './styles/index.css';

createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={queries}>
    <Router base={BASE_PATH}>
      <App />
    </Router>
    <Toasts />
  </QueryClientProvider>,
);
