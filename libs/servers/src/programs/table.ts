export interface Platform {
  os: 'linux' | 'darwin';
  arch: 'x64' | 'arm64';
}

export interface Release {
  archiveUrl: string;
  /** A file in the format of `sha256sum` that lists the archive. */
  checksumsUrl: string;
}

export interface Program {
  /** The name of the executable. */
  name: string;
  /** The release that is downloaded. */
  version: string;
  /** The oldest version that is accepted from anywhere else. */
  oldestVersion: string;
  /** What else the executable is called on some machines. */
  otherNames?: string[];
  /** What makes it tell its version, if `--version` does not. */
  versionArguments?: string[];
  release?(version: string, platform: Platform): Release;
  debianPackage?: string;
  /** For a package that needs others: the executable in it, which a script then starts. */
  debianExecutable?: string;
  condaPackage?: string;
  homebrewFormula: string;
  installPage: string;
}

/** For a program of which some builds do not tell their version. */
export const ANY_VERSION = '0';

const GO_ARCH = { x64: 'amd64', arm64: 'arm64' };

// MongoDB builds for each distribution. This one also suits Debian 12 and later Ubuntu releases.
const MONGODB_BUILDS = {
  linux: {
    x64: 'linux/mongodb-linux-x86_64-ubuntu2204',
    arm64: 'linux/mongodb-linux-aarch64-ubuntu2204',
  },
  darwin: { x64: 'osx/mongodb-macos-x86_64', arm64: 'osx/mongodb-macos-arm64' },
};

export const PROGRAMS = {
  'nats-server': {
    version: '2.12.8',
    oldestVersion: '2.9.10',
    release(version, { os, arch }) {
      const base = `https://github.com/nats-io/nats-server/releases/download/v${version}`;
      return {
        archiveUrl: `${base}/nats-server-v${version}-${os}-${GO_ARCH[arch]}.tar.gz`,
        checksumsUrl: `${base}/SHA256SUMS`,
      };
    },
    debianPackage: 'nats-server',
    condaPackage: 'nats-server',
    homebrewFormula: 'nats-server',
    installPage: 'https://docs.nats.io/running-a-nats-service/introduction/installation',
  },
  mongod: {
    version: '8.0.30',
    oldestVersion: '7.0.0',
    release(version, { os, arch }) {
      const archiveUrl = `https://fastdl.mongodb.org/${MONGODB_BUILDS[os][arch]}-${version}.tgz`;
      return { archiveUrl, checksumsUrl: `${archiveUrl}.sha256` };
    },
    condaPackage: 'mongodb=8.0',
    homebrewFormula: 'mongodb/brew/mongodb-community',
    installPage: 'https://www.mongodb.com/docs/manual/administration/install-community/',
  },
  // Its makers publish only the source.
  bwrap: {
    version: 'stable',
    oldestVersion: '0.4.0',
    debianPackage: 'bubblewrap',
    condaPackage: 'bubblewrap',
    homebrewFormula: 'bubblewrap',
    installPage: 'https://github.com/containers/bubblewrap',
  },
  k6: {
    version: '1.2.3',
    oldestVersion: '1.0.0',
    release(version, { os, arch }) {
      const base = `https://github.com/grafana/k6/releases/download/v${version}/k6-v${version}`;
      const build =
        os === 'darwin' ? `macos-${GO_ARCH[arch]}.zip` : `linux-${GO_ARCH[arch]}.tar.gz`;
      return { archiveUrl: `${base}-${build}`, checksumsUrl: `${base}-checksums.txt` };
    },
    condaPackage: 'k6',
    homebrewFormula: 'k6',
    installPage: 'https://grafana.com/docs/k6/latest/set-up/install-k6/',
  },
  // For the MCP conformance suite, which needs a later Node than Toolgate does.
  node: {
    version: '24.11.1',
    oldestVersion: '22.0.0',
    release(version, { os, arch }) {
      const base = `https://nodejs.org/dist/v${version}`;
      return {
        archiveUrl: `${base}/node-v${version}-${os}-${arch}.tar.gz`,
        checksumsUrl: `${base}/SHASUMS256.txt`,
      };
    },
    condaPackage: 'nodejs=24',
    homebrewFormula: 'node',
    installPage: 'https://nodejs.org/en/download',
  },
  // For the console's tests. Its makers publish no checksums, so it is never downloaded.
  chromium: {
    version: 'stable',
    oldestVersion: '123.0.0',
    otherNames: [
      'chromium-browser',
      'google-chrome',
      '/Applications/Chromium.app/Contents/MacOS/Chromium',
      '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    ],
    debianPackage: 'chromium fonts-liberation',
    debianExecutable: 'usr/lib/chromium/chromium',
    homebrewFormula: '--cask google-chrome',
    installPage: 'https://www.chromium.org/getting-involved/download-chromium/',
  },
  // These three check the deployment files.
  promtool: {
    version: '3.5.0',
    oldestVersion: ANY_VERSION,
    release(version, { os, arch }) {
      const base = `https://github.com/prometheus/prometheus/releases/download/v${version}`;
      return {
        archiveUrl: `${base}/prometheus-${version}.${os}-${GO_ARCH[arch]}.tar.gz`,
        checksumsUrl: `${base}/sha256sums.txt`,
      };
    },
    debianPackage: 'prometheus',
    homebrewFormula: 'prometheus',
    installPage: 'https://prometheus.io/download/',
  },
  helm: {
    version: '3.19.0',
    oldestVersion: '3.10.0',
    versionArguments: ['version', '--short'],
    release(version, { os, arch }) {
      const archiveUrl = `https://get.helm.sh/helm-v${version}-${os}-${GO_ARCH[arch]}.tar.gz`;
      return { archiveUrl, checksumsUrl: `${archiveUrl}.sha256sum` };
    },
    condaPackage: 'kubernetes-helm',
    homebrewFormula: 'helm',
    installPage: 'https://helm.sh/docs/intro/install/',
  },
  'docker-compose': {
    version: '2.39.4',
    oldestVersion: ANY_VERSION,
    release(version, { os, arch }) {
      const base = `https://github.com/docker/compose/releases/download/v${version}`;
      const archiveUrl = `${base}/docker-compose-${os}-${arch === 'x64' ? 'x86_64' : 'aarch64'}`;
      return { archiveUrl, checksumsUrl: `${archiveUrl}.sha256` };
    },
    condaPackage: 'docker-compose',
    homebrewFormula: 'docker-compose',
    installPage: 'https://docs.docker.com/compose/install/',
  },
} satisfies Record<string, Omit<Program, 'name'>>;

export type ProgramName = keyof typeof PROGRAMS;
