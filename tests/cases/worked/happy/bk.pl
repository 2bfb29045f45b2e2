lego_builder(ada). lego_builder(ben).
estate_agent(cho). estate_agent(dev).
enjoys_lego(ada). enjoys_lego(cho).
