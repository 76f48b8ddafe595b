// The six authenticated ciphers of the study, behind one interface.
#pragma once

#include <cryptopp/cryptlib.h>

#include <memory>
#include <string>
#include <vector>

using Bytes = std::vector<CryptoPP::byte>;

constexpr size_t IV_BYTES = 12;
constexpr size_t TAG_BYTES = 16;

enum class Path {
    native,   // Whatever Crypto++ picks for this CPU: AES instructions, vectors or assembler.
    portable, // The cipher's plain C++. GCM's hash is the same on both paths.
};

struct Cipher {
    std::unique_ptr<CryptoPP::AuthenticatedSymmetricCipher> (*encryptor)();
    std::unique_ptr<CryptoPP::AuthenticatedSymmetricCipher> (*decryptor)();
    std::unique_ptr<CryptoPP::BlockCipher> (*block)(); // Null for a stream cipher.
    size_t associated_bytes;
};

struct Secret {
    Bytes key, iv, associated;
};

// Call once, before any key is set: it changes what the whole library believes about the CPU.
// Throws std::invalid_argument for an unknown name, or a path that the cipher lacks.
Cipher select_cipher(const std::string &name, Path path);

// How the message is authenticated: "CLMUL", "PMULL", "tables" or "Poly1305".
const char *hash_path(const Cipher &cipher);

// Both set the key up afresh. `sealed` holds `size` bytes of ciphertext, and then the tag.
void seal(const Cipher &cipher, const Secret &secret, const Bytes &plain, size_t size,
          Bytes &sealed);
[[nodiscard]] bool unseal(const Cipher &cipher, const Secret &secret, const Bytes &sealed,
                          size_t size, Bytes &plain);
