method: tiny
network: probes:Tiny
settings: {dropout: 0.0}
