// The part of routh::compiled for joined systems, their equations and energy, and rotors.

#include <routh/vibration/detail/energy_balance.ipp>
#include <routh/vibration/detail/equations.ipp>
#include <routh/vibration/detail/joining/assembling.ipp>
#include <routh/vibration/detail/joining/connecting.ipp>
#include <routh/vibration/detail/listed_system.ipp>
#include <routh/vibration/detail/rotor/campbell.ipp>
