#include "ciphers.h"

#include <cryptopp/aes.h>
#include <cryptopp/chachapoly.h>
#include <cryptopp/cpu.h>
#include <cryptopp/gcm.h>
#include <cryptopp/lea.h>
#include <cryptopp/rc6.h>
#include <cryptopp/speck.h>
#include <cryptopp/twofish.h>

#include <stdexcept>

using namespace CryptoPP;

namespace {

#if defined(__x86_64__) || defined(__i386__)
void hide_cipher_instructions() {
    DetectX86Features(); // First, or the library would detect them again.
    g_hasAESNI = g_hasAVX2 = g_hasSSSE3 = g_hasSSE2 = false;
}

const char *ghash_path() {
    return HasCLMUL() ? "CLMUL" : "tables";
}
#elif defined(__aarch64__) || defined(__arm__)
void hide_cipher_instructions() {
    DetectArmFeatures();
    g_hasAES = g_hasARMv7 = g_hasNEON = false;
}

const char *ghash_path() {
    return HasPMULL() ? "PMULL" : "tables";
}
#else
#error "Only x86 and ARM are supported"
#endif

#if defined(__aarch64__)
// No flag hides NEON on ARMv8, so this steps round the method that holds the vector code.
template <class Block> struct Scalar : Block {
    struct Encryption : Block::Encryption {
        size_t AdvancedProcessBlocks(const byte *in, const byte *mask, byte *out, size_t size,
                                     word32 flags) const override {
            return BlockTransformation::AdvancedProcessBlocks(in, mask, out, size, flags);
        }
        std::string AlgorithmProvider() const override {
            return "C++";
        }
    };
};
#else
template <class Block> using Scalar = Block;
#endif

template <class Interface, class Concrete> std::unique_ptr<Interface> make() {
    return std::make_unique<Concrete>();
}

template <class Mode> Cipher authenticated(size_t associated_bytes) {
    return {make<AuthenticatedSymmetricCipher, typename Mode::Encryption>,
            make<AuthenticatedSymmetricCipher, typename Mode::Decryption>, nullptr,
            associated_bytes};
}

template <class Block> Cipher gcm() {
    Cipher cipher = authenticated<GCM<Block>>(0);
    cipher.block = make<BlockCipher, typename Block::Encryption>;
    return cipher;
}

Cipher named(const std::string &name, bool portable) {
    if (name == "aes")
        return gcm<AES>();
    if (name == "rc6")
        return gcm<RC6>();
    if (name == "twofish")
        return gcm<Twofish>();
    if (name == "speck128")
        return portable ? gcm<Scalar<SPECK128>>() : gcm<SPECK128>();
    if (name == "lea")
        return portable ? gcm<Scalar<LEA>>() : gcm<LEA>();
    if (name == "chacha20-poly1305")
        return authenticated<ChaCha20Poly1305>(16);
    throw std::invalid_argument("no cipher " + name);
}

} // namespace

Cipher select_cipher(const std::string &name, Path path) {
    const bool portable = path == Path::portable;
    if (portable)
        hide_cipher_instructions();
    const Cipher cipher = named(name, portable);
    if (portable && cipher.encryptor()->AlgorithmProvider() != "C++")
        throw std::invalid_argument(name + " has no portable path on this processor");
    return cipher;
}

const char *hash_path(const Cipher &cipher) {
    return cipher.block ? ghash_path() : "Poly1305";
}

void seal(const Cipher &cipher, const Secret &secret, const Bytes &plain, size_t size,
          Bytes &sealed) {
    const auto mode = cipher.encryptor();
    mode->SetKeyWithIV(secret.key.data(), secret.key.size(), secret.iv.data(), IV_BYTES);
    mode->EncryptAndAuthenticate(sealed.data(), &sealed[size], TAG_BYTES, secret.iv.data(),
                                 IV_BYTES, secret.associated.data(), secret.associated.size(),
                                 plain.data(), size);
}

bool unseal(const Cipher &cipher, const Secret &secret, const Bytes &sealed, size_t size,
            Bytes &plain) {
    const auto mode = cipher.decryptor();
    mode->SetKeyWithIV(secret.key.data(), secret.key.size(), secret.iv.data(), IV_BYTES);
    return mode->DecryptAndVerify(plain.data(), &sealed[size], TAG_BYTES, secret.iv.data(),
                                  IV_BYTES, secret.associated.data(), secret.associated.size(),
                                  sealed.data(), size);
}
