# Gets the versions of Node.js and NATS that CI runs on, each into a folder under $programs.

# A Node.js of this major version: the machine's own if it has one, or else conda-forge's.
get_node() {
  local major=$1 node
  for node in $(type -ap node); do
    if [[ $("$node" --version) == "v$major."* ]]; then
      mkdir -p "$programs/node-$major/bin"
      ln -s "$node" "$programs/node-$major/bin/node"
      return
    fi
  done
  micromamba create --yes --quiet --prefix "$programs/node-$major" \
    --override-channels --channel conda-forge "nodejs=$major"
}

# The nats-server of a Debian suite, from the archive that the machine already uses.
# apt has lists of its own for this, so the machine's packages stay as they are.
get_nats() {
  local suite=$1 folder="$programs/nats-$1" archive
  archive=$(apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
    awk '$1 == "bookworm" && !found++ { print $2 }')
  mkdir -p "$folder"/{lists/partial,parts}
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $archive $suite main" \
    >"$folder/sources.list"
  local apt=(
    apt-get -qq -o Acquire::Languages=none -o Acquire::Retries=3
    -o "Dir::Etc::sourcelist=$folder/sources.list" -o "Dir::Etc::sourceparts=$folder/parts"
    -o "Dir::State::lists=$folder/lists" -o "Dir::Cache=$folder"
  )
  "${apt[@]}" --error-on=any update
  (cd "$folder" && "${apt[@]}" download nats-server && dpkg-deb -x nats-server_*.deb .)
}

# Puts both first on PATH, where Toolgate looks first, and fails unless they are what was meant.
use_programs() {
  local node_major=$1 nats_suite=$2 nats_pattern=$3 found
  export PATH="$programs/node-$node_major/bin:$programs/nats-$nats_suite/usr/sbin:$PATH"
  found="node $(node --version), $(nats-server --version)"
  echo "== $found"
  if [[ ! $found =~ ^"node v$node_major.".*"nats-server: v"($nats_pattern)$ ]]; then
    echo "Wanted Node.js $node_major and a NATS that matches $nats_pattern." >&2
    exit 1
  fi
}
