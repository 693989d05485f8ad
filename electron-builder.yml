appId: app.recto.desktop
productName: Recto
directories:
  output: dist
  buildResources: resources/package
files:
  - package.json
  - out/main/**
  - out/phone/**
  - out/preload/**
  - out/renderer/**
  - "!node_modules/node-pty/{deps,scripts,src,third_party,typings}/**"
  - "!node_modules/node-addon-api/**"
  # Those for Linux and macOS go to hosts.
  - "!node_modules/node-pty/prebuilds/!(${platform}-*|linux-*|darwin-*)/**"
  - "!**/*.{map,pdb,test.js}"
asarUnpack:
  - node_modules/node-pty/**
# node-pty ships Node-API binaries, which load in any Electron.
npmRebuild: false
publish: null
extraMetadata:
  # A deb must name one, and there is no web site.
  homepage: file:///opt/Recto

electronFuses:
  # The PTY host, webpane, hooks and runs are this binary run as Node.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  grantFileProtocolExtraPrivileges: false
  # There are no cookies, and encrypting them would ask for the keychain.
  enableCookieEncryption: false
  resetAdHocDarwinSignature: true

linux:
  executableName: recto
  category: Development
  synopsis: Coding agents in their real terminals
  maintainer: Recto
  target: [dir]
appImage:
  # The default puts --no-sandbox in its desktop entry.
  executableArgs: []
mac:
  category: public.app-category.developer-tools
  target: [dmg, zip]
  extendInfo:
    # macOS counts ssh and the agents' commands as this app.
    NSLocalNetworkUsageDescription: Recto runs ssh and your agents' commands, which may connect to machines on your network.
win:
  target: [nsis]
