# One application on an ESP32, with ESP-IDF 5.5. cipherwatt.lab.firmware.esp32 runs this; see
# docs/esp32.md. NEVER COMPILED OR RUN: it was only checked against ESP-IDF 5.5.2's sources.
cmake_minimum_required(VERSION 3.16)

set(CIPHERWATT_APP accel CACHE STRING "A folder of firmware/apps")
set(CIPHERWATT_DEFINES "" CACHE STRING "A list of NAME=VALUE for the application")
# Or else the commit would be in the image, and a run could not resume after the next one.
set(PROJECT_VER 1)

include($ENV{IDF_PATH}/tools/cmake/project.cmake)
idf_build_set_property(MINIMAL_BUILD ON)
project(cipherwatt)
