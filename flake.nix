{
  description = "What cryptography costs an IoT device, in joules, time and bytes";

  inputs = {
    nixpkgs.url = "github:NixOS/nixpkgs/nixos-26.05";
    # For ARM's compiler 12.2.rel1, which Debian 12 has too: another one moves the cycle counts.
    nixpkgs-arm.url = "github:NixOS/nixpkgs/nixos-23.05";
    # ESP-IDF 5.5. It breaks on our nixpkgs, so it keeps its own.
    esp.url = "github:mirrexagon/nixpkgs-esp-dev/5287d6e1ca9e15ebd5113c41b9590c468e1e001b";
  };

  outputs = { self, nixpkgs, nixpkgs-arm, esp }:
    let
      shells = system:
        let
          pkgs = nixpkgs.legacyPackages.${system};
          arm = nixpkgs-arm.legacyPackages.${system}.gcc-arm-embedded-12;

          # Its glibc is too old for the libraries that the wheels need on LD_LIBRARY_PATH.
          armCompiler = assert arm.version == "12.2.rel1";
            pkgs.runCommand "arm-none-eabi" { nativeBuildInputs = [ pkgs.makeWrapper ]; } ''
              for tool in ${arm}/bin/*; do
                makeWrapper "$tool" "$out/bin/$(basename "$tool")" --unset LD_LIBRARY_PATH
              done
            '';

          # Under Debian's name, and without the set-up hook that would take over $CXX.
          # The cipher benchmark links statically, and glibc's archives are an output of their own.
          crossCompiler = name: target:
            let
              inherit (pkgs.pkgsCross.${target}) glibc;
              inherit (pkgs.pkgsCross.${target}.stdenv) cc;
            in
            pkgs.writeShellScriptBin name ''
              [[ " $* " != *" -static "* ]] || set -- "$@" -L${glibc.static}/lib
              exec ${cc}/bin/${cc.targetPrefix}g++ "$@"
            '';

          shell = inputsFrom: pkgs.mkShell {
            inherit inputsFrom;
            # The counterparts of env/debian/ and of the studies' tools. mkShell itself brings gcc, g++ and make.
            packages = with pkgs; [
              python313 uv git
              wireshark-cli
              apacheHttpd ethtool iproute2 nginx openssl siege util-linux
              armCompiler
              influxdb cpio dpkg
              chromium clang-tools openssh poppler-utils qemu shellcheck
              (crossCompiler "arm-linux-gnueabihf-g++" "armv7l-hf-multiplatform")
              (crossCompiler "aarch64-linux-gnu-g++" "aarch64-multiplatform")
            ];
            buildInputs = [ pkgs.cryptopp ];
            # Benchmarks are compiled with the flags that their makefiles give, and no others.
            hardeningDisable = [ "all" ];

            CIPHERWATT_NIX = "1";
            CIPHERWATT_MBEDTLS = pkgs.fetchurl {
              url = "https://github.com/Mbed-TLS/mbedtls/releases/download/mbedtls-3.6.6/mbedtls-3.6.6.tar.bz2";
              sha256 = "8fb65fae8dcae5840f793c0a334860a411f884cc537ea290ce1c52bb64ca007a";
            };
            CIPHERWATT_MBEDTLS_2 = pkgs.fetchurl {
              url = "https://github.com/Mbed-TLS/mbedtls/archive/refs/tags/v2.28.3.tar.gz";
              sha256 = "bdf7c5bbdc338da3edad89b2885d4f8668f9a6fffeba6ec17a60333e36dade6f";
            };
            UV_PYTHON = "${pkgs.python313}/bin/python3";
            UV_PYTHON_DOWNLOADS = "never";
            LD_LIBRARY_PATH = pkgs.lib.makeLibraryPath [ pkgs.stdenv.cc.cc.lib pkgs.zlib ];

            shellHook = ''
              unset PYTHONPATH PYTHONDONTWRITEBYTECODE SOURCE_DATE_EPOCH NIX_ENFORCE_NO_NATIVE
              checkout=$PWD
              while [[ $checkout && ! -d $checkout/rig/cipherwatt ]]; do checkout=''${checkout%/*}; done
              if [[ ! $checkout ]]; then
                echo "Run 'nix develop' inside the cipherwatt checkout." >&2
                exit 2
              fi
              export CIPHERWATT_VENV=$checkout/.venv-nix
              "$checkout/run" true || exit
              # NixOS cannot load the binary in ruff's wheel.
              ln -sf ${pkgs.ruff}/bin/ruff "$CIPHERWATT_VENV/bin/ruff"
              export VIRTUAL_ENV=$CIPHERWATT_VENV PATH=$CIPHERWATT_VENV/bin:$PATH
            '';
          };
        in
        # Post-quantum key exchange needs it. nginx and Siege are built on this same OpenSSL.
        assert pkgs.lib.versionAtLeast pkgs.openssl.version "3.5";
        {
          default = shell [ ];
          esp32 = shell [ esp.devShells.${system}.esp-idf-full ];
        };
    in
    {
      devShells = nixpkgs.lib.genAttrs [ "x86_64-linux" "aarch64-linux" ] shells;
    };
}
