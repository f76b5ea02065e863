apiVersion: v2
name: reviewrank
description: Which machine-classified items are worth a human's time, and in what order.
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.27.0-0"
