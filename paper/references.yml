suarez2017:
  type: article
  title: A Practical Evaluation of a High-Security Energy-Efficient Gateway for IoT Fog Computing Applications
  author: ["Suárez-Albela, Manuel", "Fernández-Caramés, Tiago M.", "Fraga-Lamas, Paula", "Castedo, Luis"]
  date: 2017
  page-range: 1978
  parent: {type: periodical, title: Sensors, volume: 17}
saraiva2019:
  type: article
  title: "PRISEC: Comparison of Symmetric Key Algorithms for IoT Devices"
  author: ["Saraiva, Daniel A. F.", "Leithardt, Valderi Reis Quietinho", "de Paula, Diandre", "Sales Mendes, André", "Villarrubia González, Gabriel", "Crocker, Paul"]
  date: 2019
  parent: {type: periodical, title: Sensors}
winderickx2021:
  type: article
  title: In-depth energy analysis of security algorithms and protocols for the Internet of Things
  author: ["Winderickx, J.", "Braeken, A.", "Singelée, D.", "Mentens, N."]
  date: 2021
  serial-number: {doi: 10.1007/s13389-021-00274-7}
  parent: {type: periodical, title: Journal of Cryptographic Engineering}
nistlwc:
  type: repository
  title: Lightweight Cryptography Benchmarking, commit 0aee4eda
  author: National Institute of Standards and Technology
  url: https://github.com/usnistgov/Lightweight-Cryptography-Benchmarking
suarez2018:
  type: article
  title: A Practical Evaluation on RSA and ECC-Based Cipher Suites for IoT High-Security Energy-Efficient Fog and Mist Computing Devices
  author: ["Suárez-Albela, Manuel", "Fraga-Lamas, Paula", "Fernández-Caramés, Tiago M."]
  date: 2018
  parent: {type: periodical, title: Sensors}
kth-thesis:
  type: misc
  title: "A thesis that evaluates AES, SHA-2 and RSA on the ESP32, with and without hardware acceleration. KTH Royal Institute of Technology; our copy has no title page"
pqm4:
  type: repository
  title: "pqm4: post-quantum cryptography on the ARM Cortex-M4, commit cc2c1b99"
  author: The pqm4 contributors
  url: https://github.com/mupq/pqm4
rullgard2014:
  type: web
  title: Cortex-A7 instruction cycle timings
  author: Rullgård, Måns
  date: 2014
  url: https://hardwarebug.org/2014/05/15/cortex-a7-instruction-cycle-timings/
