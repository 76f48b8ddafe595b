#import "../results.typ": *
#let say = finding.with("mist")

= Mist: certificates on a microcontroller <mist>

Suárez-Albela and colleagues @suarez2018 served JSON over HTTPS from an ESP32 with 13 keys, to a
gateway and to a second ESP32, and found the secp curves cheaper than RSA at every security level.
Our firmware does the same with Mbed TLS, one full TLS 1.2 handshake a request, and checks every
certificate.
#if uses("emulator", study: "mist") [
  An emulated Cortex-M stands in for the board. It talks to OpenSSL or to a second
  emulator over real TCP, and the captured frames are put on a virtual timeline of cycles over clock
  plus the link's time. It has no accelerator, whereas the paper's server used one for AES, SHA-256
  and the two smallest RSA keys. Its joules are modelled from the power profiles of a platform and a
  radio, which each caption names.
]

#chosen-profile("mist")

#say("device") #say("grid") #say("allowance") #say("power")

*Keys.* #say("keys") #say("device-share") The paper does not name its ECDHE curve, so the study has both
P-256 and a curve matched to the key#see("mist", "fig7").
#say("ecdhe") #say("payload")

#exhibit("mist", "fig7")

#if say("nist") != none [
  *The NIST optimisation* is the paper's reason why secp256r1 beat the weaker secp224r1, so we build
  the firmware with and without it. #say("nist")
]

*Message by message.* The firmware counts the cycles and bytes of each message on both sides#if has-ours("mist", "messages") [, and
@mist-messages lines them up with the capture]. #say("messages") #say("pairings") #say("first-call")

#exhibit("mist", "messages")
