/* mbedTLS includes this, and uses nothing from it. */
