#!/usr/bin/env node
import '@forgeax/engine-devkit';
